import java.util.Scanner;

/** A right solver, which asks for the number of disks. */
public class Hanoi {
    static void move(int n, char from, char to, char via) {
        if (n == 0) {
            return;
        }
        move(n - 1, from, via, to);
        System.out.println("Move disk " + n + " from " + from + " to " + to);
        move(n - 1, via, to, from);
    }

    public static void main(String[] args) {
        System.out.print("How many disks? ");
        move(new Scanner(System.in).nextInt(), 'A', 'C', 'B');
    }
}
